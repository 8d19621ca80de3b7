"""Short ways to look at what was read."""

from kmeans_gui.data.dataset import Preparation, prepare


def points(table):
    return prepare(table, Preparation(scale="none")).points.tolist()


def names(table):
    return [column.name for column in table.columns]


def column(table, name):
    return next(column for column in table.columns if column.name == name)


def cells(table, name):
    return column(table, name).cells(range(table.rows))


def left_out(table):
    return {column.name: column.left_out for column in table.columns if column.left_out}


def notes(table):
    return " ".join(table.notes)
