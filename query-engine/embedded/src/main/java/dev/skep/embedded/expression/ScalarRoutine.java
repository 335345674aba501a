package dev.skep.embedded.expression;

import dev.skep.hiveql.plan.Routine;

/** A scalar function as a {@link SqlTemplate}. */
record ScalarRoutine(String name, String template, boolean deterministic) implements Routine {}
