"""The checks behind `deskgate doctor`. They only look, and ask the parts that the app uses."""
