package dev.skep.task;

/**
 * A file that a task read.
 *
 * @param location its path from the project, or its URI without a password
 * @param fingerprint changes whenever its content does
 */
public record SourceFile(String location, long bytes, String fingerprint) {}
