package dev.holdfire.it.adoption.catalog;

import dev.holdfire.Mutating;
import dev.holdfire.ReadOnly;
import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.ai.mcp.annotation.McpTool.McpAnnotations;
import org.springframework.ai.tool.annotation.Tool;

/** A tool of each sort, to be scanned. */
public class Catalog implements Billing {
  static {
    System.out.println("The scanned code ran.");
  }

  @Override
  public void charge(String order) {}

  @Mutating(idempotent = true)
  public void upsert(String row) {}

  @ReadOnly(name = "odd\n\u001b[31mname")
  public void find(String row) {}

  @Mutating
  public native void flash(String device);

  @Tool(name = "ship_order")
  public void ship(String order) {}

  public void ship(String order, int parcels) {}

  @Tool
  @SuppressWarnings("UnicodeInCode") // Its rule must survive any terminal.
  public void größe(String order) {}

  @McpTool(name = "list_orders", annotations = @McpAnnotations(readOnlyHint = true))
  public void list() {}

  @McpTool
  public void cancel(String order) {}

  public void helper() {}
}
