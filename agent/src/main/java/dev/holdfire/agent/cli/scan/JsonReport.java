package dev.holdfire.agent.cli.scan;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.holdfire.agent.weave.find.FoundTool;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The findings for a program. Fields may be added, and are never renamed. */
final class JsonReport {
  private final JsonGenerator json;

  private JsonReport(JsonGenerator json) {
    this.json = json;
  }

  static void print(Findings findings, PrintWriter out) throws IOException {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator json = factory.createGenerator(out).useDefaultPrettyPrinter()) {
      new JsonReport(json).write(findings);
    }
    out.println();
  }

  private void write(Findings findings) throws IOException {
    json.writeStartObject();
    json.writeNumberField("classes", findings.classes());
    json.writeArrayFieldStart("tools");
    for (Map.Entry<FoundTool, String> tool : findings.tools().entrySet()) {
      write(tool.getKey(), tool.getValue());
    }
    json.writeEndArray();
    json.writeArrayFieldStart("libraries");
    for (Library library : findings.libraries()) {
      write(library);
    }
    json.writeEndArray();
    write("unmatched", findings.unmatched());
    write("unreadable", findings.unreadable());
    json.writeEndObject();
  }

  private void write(FoundTool tool, String origin) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", tool.name());
    json.writeStringField("kind", Findings.word(tool.kind()));
    json.writeStringField("reason", tool.reason());
    json.writeStringField("class", tool.className());
    json.writeStringField("method", tool.method());
    write("parameters", tool.parameters());
    json.writeStringField("rule", Findings.rule(tool));
    json.writeStringField("origin", origin);
    writeProtection(tool.obstacle());
    json.writeEndObject();
  }

  private void write(Library library) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", library.name());
    json.writeStringField("role", Findings.word(library.role()));
    write("origins", library.origins());
    writeProtection(library.obstacle());
    json.writeEndObject();
  }

  private void writeProtection(@Nullable String obstacle) throws IOException {
    json.writeBooleanField("protected", obstacle == null);
    if (obstacle != null) {
      json.writeStringField("obstacle", obstacle);
    }
  }

  private void write(String field, List<String> values) throws IOException {
    json.writeFieldName(field);
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }
}
