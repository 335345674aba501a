package dev.skep.ledger;

import dev.skep.plan.Plan;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * A run that is yet to be recorded.
 *
 * @param tasks the names of those to run
 * @param unlessDone whether to drop it if another run completes the period first
 * @param scheduledAt the fire time, if the schedule asks for it
 */
public record RunRequest(
    Plan plan,
    Set<String> tasks,
    Run.Origin origin,
    boolean forced,
    boolean unlessDone,
    Optional<Instant> scheduledAt) {}
