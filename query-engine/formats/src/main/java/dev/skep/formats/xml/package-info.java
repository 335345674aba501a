/** XML documents, read within limits and without reaching outside them. */
@NullMarked
package dev.skep.formats.xml;

import org.jspecify.annotations.NullMarked;
