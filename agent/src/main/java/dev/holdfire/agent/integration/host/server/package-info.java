/** Tells where one served request or delivered message ends and the next begins. */
@NullMarked
package dev.holdfire.agent.integration.host.server;

import org.jspecify.annotations.NullMarked;
