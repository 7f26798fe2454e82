/** {@code brood size} and {@code brood simulate}, which present {@link dev.brood.sizing}. */
package dev.brood.cli.sizing;
