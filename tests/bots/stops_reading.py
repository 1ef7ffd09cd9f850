import os
import time

from harness_pipes import REPLIES

os.write(REPLIES, b'{"turn":0,"ready":true}\n')
time.sleep(120)
