/** The airflow task, and a client for Airflow's API. */
@NullMarked
package dev.skep.tasks.airflow;

import org.jspecify.annotations.NullMarked;
