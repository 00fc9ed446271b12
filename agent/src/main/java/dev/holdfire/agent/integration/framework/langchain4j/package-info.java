/** LangChain4j, with its agentic and MCP modules. */
@NullMarked
package dev.holdfire.agent.integration.framework.langchain4j;

import org.jspecify.annotations.NullMarked;
