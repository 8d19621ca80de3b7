"""Files that Spark reads. This machine gets a sample of their rows, and facts about all of them.

Only `sample` can be imported without PySpark.
"""
