from .tools import Tables as Tables
