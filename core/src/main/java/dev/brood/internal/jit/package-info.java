/**
 * Small devices that steer the just-in-time compiler, each with the gain that it was measured to
 * give.
 */
package dev.brood.internal.jit;
