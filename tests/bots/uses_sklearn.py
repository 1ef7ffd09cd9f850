from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier

POINTS = [[0, 0], [0, 1], [9, 9], [9, 8]]


def nextMove(played, remaining, time):
    labels = KMeans(2, n_init=2).fit_predict(POINTS)
    assert labels[0] == labels[1] != labels[2] == labels[3]
    for algorithm in ("brute", "kd_tree"):
        neighbours = KNeighborsClassifier(1, algorithm=algorithm, n_jobs=-1).fit(POINTS, labels)
        assert neighbours.predict([[8, 8]])[0] == labels[2]
    return 1
