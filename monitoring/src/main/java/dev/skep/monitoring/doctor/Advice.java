package dev.skep.monitoring.doctor;

/**
 * One thing worth changing.
 *
 * @param rule its name in the manual
 * @param finding what was measured
 * @param remedy the setting to change, and to what
 */
public record Advice(String task, String rule, String finding, String remedy) {}
