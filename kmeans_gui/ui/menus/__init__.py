"""One module for each menu. Each `fill` adds its actions to the window's commands."""

from kmeans_gui.ui.menus import compare, edit, file, help, lessons, run, view

MENUS = {
    "&File": file.fill,
    "&Edit": edit.fill,
    "&View": view.fill,
    "&Run": run.fill,
    "&Compare": compare.fill,
    "&Lessons": lessons.fill,
    "&Help": help.fill,
}
