/** Binds filters and guards to a Micrometer registry. */
@NullMarked
package dev.brood.micrometer;

import org.jspecify.annotations.NullMarked;
