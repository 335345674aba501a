package dev.skep.pipeline;

/**
 * A pipeline's file as it was read, with its secrets unresolved. The ledger keeps it for each run.
 *
 * @param file how messages name it
 */
public record Source(String name, String file, String text) {}
