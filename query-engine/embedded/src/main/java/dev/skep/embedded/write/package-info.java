/** The statements that write rows: INSERT, CREATE TABLE AS and LOAD DATA. */
@NullMarked
package dev.skep.embedded.write;

import org.jspecify.annotations.NullMarked;
