/** Google ADK. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.framework.adk;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
