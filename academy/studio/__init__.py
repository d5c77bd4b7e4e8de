"""The studio, where authors draft, lint and publish lessons in the browser."""
