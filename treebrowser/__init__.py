"""The Django project: pages, storage and commands around the converter."""

__version__ = "0.2.0"
