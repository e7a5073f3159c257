package dev.locktrial.trial.sale;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * Calls the sale's applications. It uses {@link HttpURLConnection}, which leaves the most CPU time
 * to the shops.
 */
final class Http {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int TIMEOUT_MILLIS = 180_000;

  /** The status is zero if there was no answer. */
  record Answer(int status, JsonNode body) {}

  static {
    // By default only five idle connections are kept, and each buyer needs one.
    System.setProperty("http.maxConnections", "1000");
  }

  private Http() {}

  static Answer get(String url) {
    return send("GET", url, Map.of(), "");
  }

  static Answer send(String method, String url, Map<String, String> headers, String body) {
    try {
      HttpURLConnection call =
          (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
      call.setRequestMethod(method);
      call.setConnectTimeout(TIMEOUT_MILLIS);
      call.setReadTimeout(TIMEOUT_MILLIS);
      call.setRequestProperty("Accept", "application/json, application/problem+json");
      headers.forEach(call::setRequestProperty);
      if (!method.equals("GET")) {
        call.setRequestProperty("Content-Type", "application/json");
        call.setDoOutput(true);
        call.getOutputStream().write(body.getBytes(UTF_8));
      }
      int status = call.getResponseCode();
      try (InputStream in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
        return new Answer(
            status, in == null ? MissingNode.getInstance() : JSON.readTree(in.readAllBytes()));
      }
    } catch (IOException | JacksonException e) {
      return new Answer(0, MissingNode.getInstance());
    }
  }
}
