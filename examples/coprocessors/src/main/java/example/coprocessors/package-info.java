/** Coprocessors to copy from. docs/coprocessors.md shows how to build and attach them. */
@NullMarked
package example.coprocessors;

import org.jspecify.annotations.NullMarked;
