package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import org.jspecify.annotations.Nullable;

/**
 * What an MCP client does inside a write, other than call a tool: it connects, lists, reads and
 * closes. That runs outside the write, which would take its POSTs, threads and pipes for traces.
 */
public final class McpUpkeep extends Frame {
  private final @Nullable Send read;

  private McpUpkeep(@Nullable Send read) {
    super(null, callerOf(Frames.capture()), null);
    this.read = read;
  }

  /**
   * Null outside a write.
   *
   * @param isRead false for closing, which must not count as the write's last step
   */
  public static @Nullable McpUpkeep begin(boolean isRead) {
    return SendFrames.isInsideWrite()
        ? new McpUpkeep(
            isRead ? Installed.engine().clients().send("mcp", SendNature.HARMLESS) : null)
        : null;
  }

  public void end(@Nullable Throwable error) {
    if (read != null && !isClosed()) {
      read.ended(error == null ? SendOutcome.ANSWERED : SendOutcome.LOST, error);
    }
    markClosed();
  }
}
