/**
 * {@link dev.brood.exact.ExactSet}, a set of 128-bit values that is never wrong. A directory maps
 * each value to one of many small cuckoo hash tables, which split one at a time as the set grows.
 */
package dev.brood.exact;
