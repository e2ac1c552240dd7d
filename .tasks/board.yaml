version: 1
board:
  name: Agent Board
  stages:
    - todo
    - in-progress
    - review
    - done
