"""From a file to points: file -> table -> dataset -> projection. No Qt."""
