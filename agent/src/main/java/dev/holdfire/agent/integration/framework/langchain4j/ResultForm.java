package dev.holdfire.agent.integration.framework.langchain4j;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.weave.hook.VersionSpecific;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.service.tool.ToolExecutionResult;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The form in which a version of LangChain4j gives the result of a tool. */
interface ResultForm<R> {
  R of(String text, boolean isError);

  boolean isError(R result);

  /** Null unless the result is one text. */
  @Nullable String onlyText(R result);

  /** What is stored for a replay. A result that is not one text is not replayed. */
  default @Nullable Object stored(@Nullable R result) {
    String text = result == null ? null : onlyText(result);
    return text != null ? text : result;
  }

  /** Until 1.5. */
  final class Text implements ResultForm<String> {
    @Override
    public String of(String text, boolean isError) {
      return text;
    }

    @Override
    public boolean isError(String result) {
      return false;
    }

    @Override
    public String onlyText(String result) {
      return result;
    }
  }

  /** From 1.6. It has attributes from 1.12, and contents other than text from 1.13. */
  final class Structured implements ResultForm<ToolExecutionResult> {
    private static final boolean HAS_ATTRIBUTES = has("attributes");
    private static final boolean HAS_CONTENTS = has("resultContents");

    @Override
    public ToolExecutionResult of(String text, boolean isError) {
      return ToolExecutionResult.builder().isError(isError).resultText(text).build();
    }

    @Override
    public boolean isError(ToolExecutionResult result) {
      return result.isError();
    }

    @Override
    public @Nullable String onlyText(ToolExecutionResult result) {
      return HAS_CONTENTS ? onlyTextOfContents(result) : result.resultText();
    }

    /** A copy with what the model must be told about the request. */
    ToolExecutionResult forModel(ToolExecutionResult result, ToolDispatch dispatch) {
      ToolExecutionResult.Builder copy =
          ToolExecutionResult.builder().isError(result.isError()).result(result.result());
      if (HAS_ATTRIBUTES) {
        copyAttributes(result, copy);
      }
      String text = onlyText(result);
      if (text == null && HAS_CONTENTS) {
        copyContents(result, copy, dispatch.textForModel(""));
      } else {
        copy.resultText(dispatch.textForModel(text == null ? "" : text));
      }
      return copy.build();
    }

    @VersionSpecific
    private static @Nullable String onlyTextOfContents(ToolExecutionResult result) {
      List<Content> contents = result.resultContents();
      return contents.size() == 1 && contents.get(0) instanceof TextContent only
          ? only.text()
          : null;
    }

    @VersionSpecific
    private static void copyAttributes(
        ToolExecutionResult result, ToolExecutionResult.Builder copy) {
      copy.attributes(result.attributes());
    }

    @VersionSpecific
    private static void copyContents(
        ToolExecutionResult result, ToolExecutionResult.Builder copy, String more) {
      List<Content> contents = new ArrayList<>(result.resultContents());
      contents.add(TextContent.from(more));
      copy.resultContents(contents);
    }

    private static boolean has(String field) {
      return Classes.field(ToolExecutionResult.class, field) != null;
    }
  }
}
