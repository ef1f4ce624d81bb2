"""GC logging flags by name: those that well-known products ship, and other shapes worth testing.

`{file}` stands for the log's path. Flags without it log to standard output.
"""

_ELASTICSEARCH = "-Xlog:gc*,gc+age=trace,safepoint:file={file}:%s:filecount=32,filesize=64m"

UNIFIED_PRODUCTS = {
    "kafka": "-Xlog:gc*:file={file}:time,tags:filecount=10,filesize=100M",
    "strimzi": "-Xlog:gc*:stdout:time",
    "cassandra": "-Xlog:gc=info,heap*=trace,age*=debug,safepoint=info,promotion*=trace:file={file}"
                 ":time,uptime,pid,tid,level:filecount=10,filesize=10485760",
    "opensearch": _ELASTICSEARCH % "utctime,pid,tags",
    "elasticsearch": _ELASTICSEARCH % "utctime,level,pid,tags",
    "solr": "-Xlog:gc*:file={file}:time,uptime:filecount=9,filesize=20M",
    "wildfly": "-Xlog:gc*:file={file}:time,uptimemillis:filecount=5,filesize=3M",
}

UNIFIED = UNIFIED_PRODUCTS | {
    "recommended": "-Xlog:gc*,safepoint:file={file}:time,uptime,level,tags:filecount=5,filesize=20M",
    "bare": "-Xlog:gc:file={file}",
    "no-decorators": "-Xlog:gc*,safepoint:file={file}:none",
    "all-decorators": "-Xlog:gc*,safepoint:file={file}"
                      ":time,utctime,uptime,timemillis,uptimemillis,timenanos,uptimenanos,hostname,pid,tid,level,tags",
    "debug": "-Xlog:gc*=debug:file={file}",
    "safepoint": "-Xlog:safepoint:file={file}",
}


def _print(names: str) -> str:
    return " ".join(f"-XX:+Print{name}" for name in names.split())


def _ring(files: int, size: str) -> str:
    return f"-Xloggc:{{file}} -XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles={files} -XX:GCLogFileSize={size} "


_USUAL = _print("GCDetails GCDateStamps") + " "

LEGACY_PRODUCTS = {
    "kafka": _ring(10, "100M") + "-verbose:gc " + _USUAL + _print("GCTimeStamps"),
    "cassandra": _ring(10, "10M") + _USUAL
    + _print("GCApplicationStoppedTime HeapAtGC TenuringDistribution PromotionFailure"),
    "opensearch": _ring(32, "64m") + _USUAL + _print("GCApplicationStoppedTime TenuringDistribution"),
    "solr": _ring(9, "20M") + _USUAL + _print("GCTimeStamps GCApplicationStoppedTime HeapAtGC TenuringDistribution"),
    "wildfly": _ring(5, "3M") + _USUAL,
    "hbase": "-verbose:gc " + _USUAL,
    "hadoop": "-Xloggc:{file} -verbose:gc " + _USUAL + _print("GCTimeStamps"),
    "spark": "-verbose:gc " + _print("GCDetails GCTimeStamps"),
}

LEGACY = LEGACY_PRODUCTS | {
    "bare": "-verbose:gc",
    "usual": "-Xloggc:{file} " + _USUAL,
    "all": "-Xloggc:{file} -XX:PrintFLSStatistics=1 -XX:PrintCMSStatistics=1 " + _USUAL + _print(
        "GCTimeStamps GCID GCCause GCApplicationStoppedTime GCApplicationConcurrentTime HeapAtGC TenuringDistribution "
        "PromotionFailure ReferenceGC AdaptiveSizePolicy TLAB PLAB StringDeduplicationStatistics"),
}


def for_file(flags: str, file: object) -> list[str]:
    """The flags as arguments that log to `file`."""
    return [flag.format(file=file) for flag in flags.split()]
