/** Runs the stories without and with the agent, against loopback servers, and judges the result. */
@NullMarked
package dev.holdfire.demo.runner;

import org.jspecify.annotations.NullMarked;
