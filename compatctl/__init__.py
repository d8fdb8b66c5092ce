"""Does adding this in-browser library break an app?"""

__version__ = "0.1.0"
