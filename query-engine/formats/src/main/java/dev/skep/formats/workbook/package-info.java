/** The sheets and cells of xlsx and xls files. */
@NullMarked
package dev.skep.formats.workbook;

import org.jspecify.annotations.NullMarked;
