export const PYTHON_STANDARD = new Set(
  `__future__ _thread abc annotationlib argparse array ast asynchat asyncio asyncore atexit base64 bdb binascii bisect
  builtins bz2 cProfile calendar cgi cgitb cmath cmd code codecs codeop collections colorsys compileall compression
  concurrent configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal
  difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http imaplib
  imghdr imp importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal
  math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath numbers operator optparse os pathlib pdb
  pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
  pyclbr pydoc queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select selectors
  shelve shlex shutil signal site smtpd smtplib socket socketserver sqlite3 ssl stat statistics string stringprep
  struct subprocess symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap threading
  time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle types typing unicodedata
  unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile
  zipimport zlib zoneinfo`.split(/\s+/),
);

/** Well-known modules whose package has another name. */
export const PYTHON_PACKAGES = new Map([
  ['PIL', 'pillow'],
  ['cv2', 'opencv'],
  ['sklearn', 'scikit-learn'],
  ['skimage', 'scikit-image'],
  ['bs4', 'beautifulsoup'],
  ['rest_framework', 'djangorestframework'],
]);
