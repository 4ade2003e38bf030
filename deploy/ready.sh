#!/bin/bash
# The health check. It reads one metric through bash's own sockets, since starting Python costs far more.
set -e
exec 3<>"/dev/tcp/127.0.0.1/$POQUE_METRICS_PORT"
printf 'GET /metrics?name[]=poque_ready HTTP/1.0\r\n\r\n' >&3
[[ $(cat <&3) == *$'\npoque_ready 1'* ]]
