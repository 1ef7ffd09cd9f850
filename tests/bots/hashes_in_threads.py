import hashlib
import threading
import time


def work():
    for _ in range(60):
        hashlib.sha512(bytes(1 << 20)).digest()


def nextMove(played, remaining, left):
    started = time.process_time()
    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(time.process_time() - started)
    return 1
