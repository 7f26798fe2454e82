/**
 * Choosing a filter before building one. {@link dev.brood.sizing.Sizer} works out the memory, rate
 * or capacity of Brood and its rivals, and {@link dev.brood.sizing.Simulator} measures real tables.
 */
package dev.brood.sizing;
