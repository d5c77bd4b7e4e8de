FROM python:3.13-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt && useradd ledger && install -d -o ledger /data
COPY server.py db.py ./
USER ledger
ENV LEDGER_DB=/data/ledger.db
VOLUME /data
EXPOSE 8000
CMD ["uvicorn", "server:app", "--host", "0.0.0.0", "--port", "8000"]
