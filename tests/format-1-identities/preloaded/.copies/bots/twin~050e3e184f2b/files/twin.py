import os, random
def nextMove(played, remaining):
    return random.Random(os.environ["PYTHONHASHSEED"]).choice(remaining[1:] or [1])
