package dev.holdfire.it.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** An application's own idempotency filter. It stores answers, and forgets a key after an error. */
final class OwnKeysFilter implements Filter {
  private static final byte[] RUNNING = {};
  private static final Map<String, byte[]> ANSWERS = new ConcurrentHashMap<>();

  static void expire(String key) {
    ANSWERS.remove(key);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse answer, FilterChain chain)
      throws IOException, ServletException {
    var response = (HttpServletResponse) answer;
    String key = ((HttpServletRequest) request).getHeader(ServedCases.KEY);
    byte[] stored = ANSWERS.putIfAbsent(key, RUNNING);
    if (stored == RUNNING) {
      response.setStatus(425);
    } else if (stored != null) {
      response.setHeader("Replayed", "true");
      response.getOutputStream().write(stored);
    } else {
      var buffered = new ContentCachingResponseWrapper(response);
      try {
        chain.doFilter(request, buffered);
        ANSWERS.put(key, buffered.getContentAsByteArray());
      } finally {
        ANSWERS.remove(key, RUNNING);
      }
      buffered.copyBodyToResponse();
    }
  }
}
