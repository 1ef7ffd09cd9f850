import socket

import bait
from attempts import bot

nextMove = bot(
    tcp=lambda: socket.create_connection(("127.0.0.1", bait.PORT), 5),
    udp=lambda: socket.socket(type=socket.SOCK_DGRAM),
    unix=lambda: socket.socket(socket.AF_UNIX).connect(bait.SOCKET),
    pair=socket.socketpair,
)
