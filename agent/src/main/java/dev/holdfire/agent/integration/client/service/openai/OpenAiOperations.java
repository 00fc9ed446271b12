package dev.holdfire.agent.integration.client.service.openai;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Which of OpenAI's POSTs change nothing. Public for advice, which has another loader. */
public final class OpenAiOperations {
  /** Azure puts a deployment first. */
  private static final Pattern INFERENCE_OR_SEARCH =
      Pattern.compile(
          "(.*/)?(completions|embeddings|moderations|responses/(input_tokens|compact)"
              + "|images/(generations|edits|variations)|audio/(speech|transcriptions|translations)"
              + "|vector_stores/[^/]+/search)");

  private static final Pattern RESPONSES = Pattern.compile("(.*/)?responses");

  /** The members that name a conversation or a container, which the response then changes. */
  private static final Pattern STORED_STATE =
      Pattern.compile("/conversation(/id)?|/tools/\\d+/(container|environment/container_id)");

  private static final Pattern TOOL_TYPE = Pattern.compile("/tools/\\d+/type");

  private OpenAiOperations() {}

  /** The body is asked for only where the path does not tell. */
  public static boolean isHarmless(String path, Supplier<byte[]> body) {
    return RESPONSES.matcher(path).matches()
        ? !changesState(body.get())
        : INFERENCE_OR_SEARCH.matcher(path).matches();
  }

  private static boolean changesState(byte[] request) {
    try (JsonParser json = new JsonFactory().createParser(request)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isScalarValue() && changesState(json)) {
          return true;
        }
      }
      return false;
    } catch (IOException unreadable) {
      return true;
    }
  }

  /** A background response is a job that runs on, and a remote MCP server's tools may write. */
  private static boolean changesState(JsonParser value) throws IOException {
    String member = value.getParsingContext().pathAsPointer().toString();
    if (value.hasToken(JsonToken.VALUE_TRUE)) {
      return member.equals("/background");
    }
    return value.hasToken(JsonToken.VALUE_STRING)
        && (STORED_STATE.matcher(member).matches()
            || (TOOL_TYPE.matcher(member).matches() && value.getText().equals("mcp")));
  }
}
