/** Google ADK. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.framework.adk;

import dev.holdfire.agent.weave.BesideLibrary;
import org.jspecify.annotations.NullMarked;
