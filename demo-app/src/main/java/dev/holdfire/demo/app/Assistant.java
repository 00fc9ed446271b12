package dev.holdfire.demo.app;

/** Answers one request. LangChain4j implements it: see {@link Assistants}. */
public interface Assistant {
  String chat(String request);
}
