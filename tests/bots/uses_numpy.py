import numpy
import scipy.linalg


def nextMove(played, remaining, time):
    assert round(scipy.linalg.det(numpy.eye(200) @ numpy.eye(200))) == 1
    print(numpy.random.randint(10**9))
    return numpy.array(remaining)[-1]
