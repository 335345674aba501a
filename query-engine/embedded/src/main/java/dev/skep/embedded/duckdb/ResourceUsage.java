package dev.skep.embedded.duckdb;

/** What queries have used: bytes are a sum, memory and spill are peaks. 0 is "not measured". */
public record ResourceUsage(long bytesRead, long peakMemoryBytes, long spilledBytes) {}
