"""What to do about each problem. A test holds these to the runbook in docs/operations.md."""

REMEDIES = {
    "NO_PLATFORM": "Start it, or set that and `POQUE_REDIS_URL`.",
    "REDIS_DOWN": "Wait a minute, then read its log. It stops if its disk is full.",
    "REDIS_REFUSED": (
        "Restart it, so that it reads `redis.acl`. On several hosts, run `poque credentials` again first."
    ),
    "REDIS_NEARLY_FULL": "Raise `POQUE_REDIS_MAX_MEMORY`, and see that the archive is up.",
    "REDIS_FULL": "Raise `POQUE_REDIS_MAX_MEMORY`, and see that the archive is up.",
    "REDIS_UNSAFE": "Set what the message names.",
    "UNKNOWN_FORMAT": "Run that release, or restore a backup.",
    "UNREADABLE_DATA": "The log has the cause. Run the release that wrote it, or restore a backup.",
    "SERVICE_DOWN": "Read its log, and start it.",
    "REPLICA_LOST": "Read its log, and start it or another. To do without it, stop that one with SIGTERM.",
    "KEEPS_DYING": "Mend what the end of its log names, such as a port in use.",
    "DIES_OFTEN": "Read its log, and look for a lack of memory. It clears within an hour.",
    "PORT_UNREACHABLE": (
        "Check `POQUE_HOST`, the firewall and the logs. For a proxy with no certificate, check the domain's"
        " DNS."
    ),
    "SERVICE_UNREACHABLE": "Mend any other problem first. Then check the network and the machine's load.",
    "LINK_CUT": "Check the network both ways, and `POQUE_ADVERTISED_HOST`.",
    "CLOCKS_DIFFER": "Set the clocks right, and run NTP on every host.",
    "SHARDS_UNHELD": "Nothing in a takeover, which takes seconds. After that, restart the service.",
    "TABLE_STALLED": (
        "Mend the service that it waits for. If its hands fail, read the logs; the director can cancel."
    ),
    "SEATS_OWED": "Mend the cause that it names. They are offered again every 2 s, and none is lost.",
    "CREWS_UNRUN": "Start `bots`, or read its log.",
    "ARCHIVE_BEHIND": "Check its disk and its log.",
    "ARCHIVE_STALLED": "Make room on its disk, or close any other program that has it open.",
    "ARCHIVE_MISSING": "Put back the right one, which is taken up within seconds, or salvage.",
    "ARCHIVE_REPLACED": "Put back the right one, which is taken up within seconds, or salvage.",
    "ARCHIVE_DAMAGED": "Check the disk, then stop the platform and salvage, with the last backup.",
    "TOURNAMENTS_UNARCHIVED": "Run `poque credentials` again, give the archive its new file, and restart it.",
    "ERASURE_STALLED": (
        "Mend what the message names: a service that is down, data that cannot be read, or a disk without"
        " room for twice the archive. It then goes on by itself."
    ),
    "REDIS_DATA_LOST": "Stop the platform. Put back Redis's data, restore a backup, or salvage.",
    "DISK_NEARLY_FULL": "Make room: keep fewer backups, and delete any `kept-*` that you have done with.",
    "BACKUP_FAILED": (
        "Mend what the message names. It is tried again after a minute, then at doubling intervals."
    ),
    "BACKUP_OVERDUE": "Take one by hand, and start the `backups` container or `poque backup --schedule`.",
    "SEVERAL_ARCHIVES": "Stop the one that has the wrong file.",
    "CERTIFICATE_ENDING": "Renew it. Caddy's log says why it could not.",
    "CERTIFICATE_UNUSABLE": "Write both again, before the gateway next starts.",
    "CONNECTIONS_LOW": "Raise the hard limit and restart it between tournaments, or add a gateway.",
    "OPEN_FILES_LOW": "Raise the hard limit, and restart it.",
    "NOTICES_FAILING": (
        "Correct that address in `POQUE_NOTICE_URLS` and restart, or mend its service. `poque notices test`"
        " clears it."
    ),
    "STRATEGY_UNAVAILABLE": (
        "Correct the name with `poque tournament edit`, or install or mend the plug-in on every worker."
        " They look again within 30 seconds."
    ),
}
