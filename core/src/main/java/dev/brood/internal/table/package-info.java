/** One table: an exact set of values in overlapping windows of packed slots, and how it is read. */
package dev.brood.internal.table;
