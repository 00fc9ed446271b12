/** LangChain4j, with its agentic and MCP modules. */
@BesideLibrary
@NullMarked
package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.weave.hook.BesideLibrary;
import org.jspecify.annotations.NullMarked;
