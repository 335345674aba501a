/** The airflow command, and the DAG file that it exports. */
@NullMarked
package dev.skep.cli.airflow;

import org.jspecify.annotations.NullMarked;
